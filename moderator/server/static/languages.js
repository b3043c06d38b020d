// The languages on offer, by name.

const LANGUAGES =
  `af ar bg bn bs ca cs cy da de el en es et eu fa fi fr gl he hi hr hu hy id is it ja ka kk ko lt lv
  mk mr ms ne nl no pl pt ro ru sk sl sq sr sv sw ta te th tl tr uk ur vi zh`.split(/\s+/);
const languageNames = new Intl.DisplayNames("en", { type: "language" });
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? languageNames.of(code) : code);

export function languageChoices() {
  const named = LANGUAGES.map((code) => [code, languageName(code)]).sort((a, b) => a[1].localeCompare(b[1]));
  return [["", "Detect it"], ...named];
}
