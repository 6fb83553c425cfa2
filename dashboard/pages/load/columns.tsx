import type { VNode } from "preact";
import type { PreviewColumn } from "../../../shared/adapters/http/uploads/reader.ts";
import { useMask } from "../../masks.ts";
import { choose } from "./session.ts";

/** The fields that `--map` can set. */
export const FIELD_NAMES: Record<string, string> = {
  text: "Text",
  created_at: "Time",
  author: "Author",
  id: "Post's id",
  url: "Post's link",
  lang: "Language",
  likes: "Likes",
  reposts: "Reposts",
  replies: "Replies",
  hashtags: "Hashtags",
  urls: "Links",
  channel: "Channel",
  kind: "Kind of post",
  author_id: "Author's id",
  author_location: "Author's location",
  author_followers: "Author's followers",
  refers_to: "Post referred to",
  refers_to_author: "Author referred to",
  thread_id: "Thread's id",
  place: "Place",
  country: "Country code",
  lat: "Latitude",
  lon: "Longitude",
};

type ColumnMap = Record<string, string>;

/** An empty column name says that the file has none for that field, so that none is guessed. */
function withField(map: ColumnMap, { name, field: before }: PreviewColumn, field: string): ColumnMap {
  return { ...map, ...(before && before in FIELD_NAMES && { [before]: "" }), ...(field && { [field]: name }) };
}

function Column({ column, map, isFixed }: { column: PreviewColumn; map: ColumnMap; isFixed: boolean }): VNode {
  const mask = useMask();
  const { name, samples, field = "" } = column;
  // Collectors' exports have fields that are known by their names alone.
  const isAutomatic = field !== "" && !(field in FIELD_NAMES);
  // A choice shows at once, before the preview that bears it out has come.
  const chosen = Object.keys(map).find((each) => map[each] === name) ?? (map[field] === undefined ? field : "");
  return (
    <li class={chosen ? "" : "own"}>
      <bdi class="name">{mask(name)}</bdi>
      <span class="about samples">
        {samples.length === 0 ? "Empty in the first rows" : samples.map((cell) => <bdi key={cell}>{mask(cell)}</bdi>)}
      </span>
      <select
        aria-label={`Read ${mask(name)} as`}
        value={chosen}
        disabled={isFixed}
        onChange={({ currentTarget }) =>
          choose({ map: withField(map, { ...column, field: chosen }, currentTarget.value) })
        }
      >
        {isAutomatic ? (
          <option value={field}>{field.replaceAll("_", " ")}</option>
        ) : (
          <option value="">Own column</option>
        )}
        {Object.entries(FIELD_NAMES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </li>
  );
}

interface Props {
  columns: readonly PreviewColumn[];
  isExport: boolean;
  map: ColumnMap | undefined;
}

export function Columns({ columns, isExport, map = {} }: Props): VNode {
  const isHeadless = columns.every(({ name }, at) => name === String(at + 1));
  const lengths = columns.map(({ samples }) => samples.join().length);
  const longest = String(lengths.indexOf(Math.max(...lengths)) + 1);
  return (
    <section class="panel fit" aria-label="Columns">
      <div>
        <h2>Columns</h2>
        <p class="about">
          {isExport
            ? "This is an export from Tattletale. Columns that were added to it go onto its posts."
            : "What each is read as. Own columns are kept as they are, to filter and compare by."}
        </p>
      </div>
      {(isHeadless || !columns.some(({ field }) => field === "text")) && (
        <label class="tick">
          <input
            type="checkbox"
            checked={isHeadless}
            onChange={() => choose({ map: isHeadless ? undefined : { text: longest } })}
          />
          The first row is a post, not a header
        </label>
      )}
      <ul class="columns">
        {columns.map((column) => (
          <Column key={column.name} column={column} map={map} isFixed={isExport} />
        ))}
      </ul>
    </section>
  );
}
