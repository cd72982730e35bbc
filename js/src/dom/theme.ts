// Follows the host's theme, and the system's only where the host has none.

/** Where Sphinx themes, MkDocs, marimo, VS Code, Quarto and Colab name their theme. */
const THEME_ATTRIBUTES = ["data-theme", "data-bs-theme", "data-md-color-scheme", "theme", "class"];
const THEME_NAME = /(?:^|\s|theme-|vscode-|quarto-)(dark|slate|light|default)(?:$|\s|-theme|-mode)/;
const DARK_THEMES = ["dark", "slate"];

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function hostElements(): HTMLElement[] {
  return [document.body, document.documentElement];
}

function hostIsDark(): boolean {
  for (const el of hostElements()) {
    const { jpThemeLight } = el.dataset;
    if (jpThemeLight) return jpThemeLight === "false";
    const words = THEME_ATTRIBUTES.map((name) => el.getAttribute(name)).join(" ");
    // VS Code's light high contrast has the class of the dark one too.
    if (words.includes("vscode-high-contrast")) return !words.includes("high-contrast-light");
    const theme = words.match(THEME_NAME)?.[1];
    if (theme) return DARK_THEMES.includes(theme);
  }
  return systemIsDark.matches;
}

/** Boards that replace each other share one. */
export interface ThemeChoice {
  isFlipped: boolean;
}

export interface Theme {
  /** Take the opposite of the host's theme, or go back to it. */
  flip(): void;
}

/** Keep the root's `data-theme` right, until the signal aborts. */
export function followTheme(root: HTMLElement, choice: ThemeChoice, signal: AbortSignal): Theme {
  function apply(): void {
    root.dataset.theme = hostIsDark() === choice.isFlipped ? "light" : "dark";
  }

  const observer = new MutationObserver(apply);
  for (const el of hostElements()) observer.observe(el, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  systemIsDark.addEventListener("change", apply, { signal });
  apply();

  return {
    flip() {
      choice.isFlipped = !choice.isFlipped;
      apply();
    },
  };
}
