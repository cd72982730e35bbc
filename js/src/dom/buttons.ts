// The two kinds of button that all the parts use.
import { h } from "./elements";
import { type IconName, icon } from "./icons";

export function button(label: string, onclick: (event: MouseEvent) => void): HTMLButtonElement {
  return h("button.button", { onclick }, label);
}

export function iconButton(title: string, name: IconName, onclick?: () => void): HTMLButtonElement {
  return h("button.button.tool", { title, "aria-label": title, onclick }, icon(name));
}
