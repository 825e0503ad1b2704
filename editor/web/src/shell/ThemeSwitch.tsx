import { Moon, Sun, SunMoon } from "lucide-react";
import { type ReactNode, useLayoutEffect, useState } from "react";

const STORED = "chinwag-theme";
const THEMES = {
  system: { Icon: SunMoon, next: "light" },
  light: { Icon: Sun, next: "dark" },
  dark: { Icon: Moon, next: "system" },
} as const;

type Theme = keyof typeof THEMES;

export function ThemeSwitch(): ReactNode {
  const [theme, setTheme] = useState<Theme>(() => {
    const stored = localStorage.getItem(STORED);
    return stored === "light" || stored === "dark" ? stored : "system";
  });
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(STORED, theme);
  }, [theme]);
  const { Icon, next } = THEMES[theme];
  const label = `Theme: ${theme}`;
  return (
    <button
      type="button"
      className="quiet"
      aria-label={label}
      title={label}
      onClick={() => setTheme(next)}
    >
      <Icon />
    </button>
  );
}
