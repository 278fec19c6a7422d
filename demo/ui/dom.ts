export function element<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Leaves unchanged text alone, so that a screen reader does not repeat it. */
export function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

let hideMessage: ReturnType<typeof setTimeout>;

/** A problem stays until the next message or a click; news goes by itself. */
export function say(text: string, kind: 'news' | 'problem' = 'news'): void {
  setText('message', text);
  element('message').className = kind;
  clearTimeout(hideMessage);
  if (kind === 'news') hideMessage = setTimeout(() => setText('message', ''), 5000);
}

/** Does what a visitor asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), 'problem');
  }
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes a button open the file picker. */
export function onFiles(button: string, input: string, take: (files: File[]) => Promise<void>): void {
  const picker = element<HTMLInputElement>(input);
  element(button).onclick = () => picker.click();
  picker.onchange = () => {
    const files = Array.from(picker.files ?? []);
    // So that the same file can be chosen again.
    picker.value = '';
    if (files.length > 0) attempt(() => take(files));
  };
}
