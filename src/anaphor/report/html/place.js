const element = (name, properties, ...children) => {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
};

// After Back, the keyboard is on the link that the reader followed.
{
  const links = [...document.querySelectorAll('a[href^="#"]')];
  links.forEach((link, number) => link.addEventListener("click", () => history.replaceState({ link: number }, "")));
  // The browser moves the focus itself once it has gone back, so this waits for that.
  addEventListener("popstate", ({ state }) => setTimeout(() => links[state?.link]?.focus()));
}
