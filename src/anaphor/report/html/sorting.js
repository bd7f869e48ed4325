// A heading sorts its table, each block of rows by itself: numbers from the highest, names from A.
for (const button of document.querySelectorAll("button.sort")) {
  const heading = button.parentElement;
  const column = heading.cellIndex;
  button.addEventListener("click", () => {
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : column > 0;
    const sign = descending ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = descending ? "descending" : "ascending";
    const value = (row) => parseFloat(row.cells[column].dataset.value?.replaceAll(",", "").replace("−", "-"));
    const byName = (a, b) => sign * a.cells[0].textContent.localeCompare(b.cells[0].textContent, "en", { numeric: true });
    const byValue = (a, b) => isNaN(value(a)) - isNaN(value(b)) || sign * (value(a) - value(b));
    for (const block of heading.closest("table").tBodies) {
      block.append(...[...block.rows].filter((row) => row.cells.length > 1).sort(column ? byValue : byName));
    }
  });
}
