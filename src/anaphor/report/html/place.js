// What a reader finds again after Back: the link that they followed, and the browser's filters.
const remember = (facts) => history.replaceState({ ...history.state, ...facts }, "");

const element = (name, properties, ...children) => {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
};

{
  const links = [...document.querySelectorAll('a[href^="#"]')];
  links.forEach((link, number) => link.addEventListener("click", () => remember({ link: number })));
  // The browser moves the focus itself once it has gone back, so this waits for that.
  addEventListener("popstate", ({ state }) => setTimeout(() => links[state?.link]?.focus()));
}
