import { element } from './dom.js';

const TABS = ['try', 'edit'] as const;

type Tab = (typeof TABS)[number];

/** The panel shows one tab, or none. A press on the open tab closes it. */
export class Panel {
  open?: Tab;

  constructor() {
    for (const tab of TABS) element(`${tab}-tab`).onclick = () => this.show(tab === this.open ? undefined : tab);
    this.show(matchMedia('(min-width: 900px) and (min-height: 500px)').matches ? 'try' : undefined);
  }

  show(open: Tab | undefined): void {
    this.open = open;
    element('panel').hidden = !open;
    for (const tab of TABS) {
      element(tab).hidden = tab !== open;
      element(`${tab}-tab`).ariaExpanded = String(tab === open);
    }
  }
}
