// Reads keys in the same way on every country's keyboard.

/** What browsers report for a key that an input method has taken. */
const INPUT_METHOD_CODE = 229;
/** Of Cyrillic, Greek, Hebrew and so on. Some scripts write vowels as marks. */
const OTHER_SCRIPT = /^(?:(?!\p{Script=Latin})[\p{L}\p{M}])+$/u;
const LETTER_OR_DIGIT = /^[\p{L}\p{N}]$/u;
const ARABIC_QUESTION_MARK = "\u061f";

/**
 * A key's name in lower case, such as "r", "+", " " or "arrowleft".
 * It is empty while an input method composes text, since Enter and Esc are then its own.
 */
export function keyName({ key, code, isComposing, keyCode }: KeyboardEvent): string {
  // Safari ends the composition before it reports the key that did so.
  if (isComposing || keyCode === INPUT_METHOD_CODE) return "";
  // A Latin letter is what its cap says, wherever it lies. Any other stands for its place.
  if (code.startsWith("Key") && OTHER_SCRIPT.test(key)) return code.slice(-1).toLowerCase();
  // French and Czech keyboards have accented letters on the digits' keys.
  if (code.startsWith("Digit") && LETTER_OR_DIGIT.test(key)) return code.slice(-1);
  if (code === "Numpad0") return "0";
  return key === ARABIC_QUESTION_MARK ? "?" : key.toLowerCase();
}

/** Whether Ctrl, Alt or Command is held, other than to type a sign. */
export function isChord(event: KeyboardEvent): boolean {
  const { key, ctrlKey, altKey, metaKey } = event;
  // Windows may report AltGr as Ctrl with Alt.
  const hasAltGr = event.getModifierState("AltGraph") || (ctrlKey && altKey);
  const typesSign = hasAltGr && key.length === 1 && !/[a-z\d]/i.test(key);
  return metaKey || ((ctrlKey || altKey) && !typesSign);
}
