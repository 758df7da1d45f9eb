// Runs before the first paint, so that a chosen theme never flashes the other one.
{
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (systemIsDark.matches ? "dark" : "light");

  const apply = () => {
    const theme = localStorage.theme ?? system();
    root.classList.toggle("light-mode", localStorage.theme === "light");
    root.classList.toggle("dark-mode", theme === "dark"); // Swagger UI's styles look for this name too.
  };

  // A choice that equals the system's is forgotten, so that the page follows the system again.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const chosen = root.classList.contains("dark-mode") ? "light" : "dark";
    if (chosen === system()) localStorage.removeItem("theme");
    else localStorage.theme = chosen;
    apply();
  });

  systemIsDark.addEventListener("change", apply);
  apply();
}
