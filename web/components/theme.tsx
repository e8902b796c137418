import { Moon, Sun } from 'lucide-preact';
import type { VNode } from 'preact';
import { observable } from '../observable.js';
import { Button } from './button.js';

type Theme = 'light' | 'dark';

const STORED = 'rewrap.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemIsDark.matches ? 'dark' : 'light');

export const appliedTheme = observable(systemTheme());

function apply(): void {
  const theme = (localStorage.getItem(STORED) as Theme | null) ?? systemTheme();
  document.documentElement.style.colorScheme = theme;
  appliedTheme.set(theme);
}
apply();
systemIsDark.addEventListener('change', apply);

export function ThemeSwitch(): VNode {
  const other = appliedTheme.use() === 'dark' ? 'light' : 'dark';
  function choose(): void {
    // Choosing what the system has goes back to following it.
    if (other === systemTheme()) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, other);
    apply();
  }
  return <Button kind="quiet" icon={other === 'dark' ? Moon : Sun} label={`Use the ${other} theme`} onClick={choose} />;
}
