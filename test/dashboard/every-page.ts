import { lines, settled, soon } from "./support.ts";

/** Goes to each page that the masthead offers, and to a comparison, and gives its name once it has been drawn. */
export async function* everyPage(page) {
  const links = page.getByRole("navigation", { name: "Pages" }).getByRole("link");
  await links.first().waitFor();
  for (const name of await lines(links)) {
    await links.getByText(name, { exact: true }).click();
    await soon(() => page.title()).toBe(`${name} · Tattletale`);
    if (name !== "Load") await settled(page);
    yield name;
    if (name !== "Compare") continue;
    await page.getByRole("navigation", { name: "Fields" }).getByRole("link", { name: "team", exact: true }).click();
    await page.locator(".comparing").waitFor();
    await settled(page);
    yield "Compare by team";
  }
}

/** How far the page scrolls sideways, and the text of each table cell that lies beyond its table's frame. */
export const outOfView = (page) =>
  page.evaluate(() => ({
    sideways: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    cells: [...document.querySelectorAll("td")]
      .filter(
        (cell) => cell.getBoundingClientRect().right > cell.closest(".scroller").getBoundingClientRect().right + 1,
      )
      .map((cell) => cell.textContent),
  }));

export const ALL_IN_VIEW = { sideways: 0, cells: [] };

/** How many of a canvas's opaque pixels have each colour, as `#rrggbb`. */
export const coloursOf = (canvas) =>
  canvas.evaluate((element) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    const counts = {};
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 255) continue;
      const colour = `#${((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]).toString(16).padStart(6, "0")}`;
      counts[colour] = (counts[colour] ?? 0) + 1;
    }
    return counts;
  });

/** A colour of the style sheet. */
export const tone = (page, name) =>
  page.evaluate((name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`), name);
