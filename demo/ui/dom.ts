export function element<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Leaves unchanged text alone, so that a screen reader does not repeat it. */
export function setText(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

let hideMessage: ReturnType<typeof setTimeout>;

/** News goes by itself. A problem stays until the next message, edit or click, and progress until its work ends. */
export function say(text: string, kind: 'news' | 'problem' | 'progress' = 'news'): void {
  setText('message', text);
  element('message').className = kind;
  clearTimeout(hideMessage);
  if (kind === 'news') hideMessage = setTimeout(() => setText('message', ''), 6000);
}

export function dropProblem(): void {
  if (element('message').className === 'problem') say('');
}

/** Shows `text` while `work` takes. */
export async function showProgress<Result>(text: string, work: Promise<Result>): Promise<Result> {
  say(text, 'progress');
  try {
    return await work;
  } finally {
    if (element('message').textContent === text) say('');
  }
}

/** Does what a visitor asked for, and tells them if it fails. To be overtaken by a later wish is no failure. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    if (name !== 'AbortError') say(message, 'problem');
  }
}

/** A press is ignored while the action of the last one takes. */
export function onPress(id: string, action: () => unknown): void {
  const button = element<HTMLButtonElement>(id);
  button.onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    await attempt(action);
    button.ariaBusy = null;
  };
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  create('a', { href, download: name }).click();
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
