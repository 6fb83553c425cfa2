import type { DuckDBDataChunk, DuckDBType } from "@duckdb/node-api";
import { duckdb } from "./duckdb.ts";
import { TextCells } from "./text-cells.ts";
import { toJson, type Value } from "./values.ts";

const { DuckDBTypeId: Type, DuckDBListVector } = duckdb;

/** Makes a function that gives a row's cell in one column of a chunk, as `toJson` has it. */
export function cellReader(chunk: DuckDBDataChunk, column: number, type: DuckDBType): (row: number) => Value {
  if (type.typeId === Type.VARCHAR) {
    const texts = TextCells.inColumn(chunk, column);
    return (row) => texts.textAt(row);
  }
  const vector = chunk.getColumnVector(column);
  const convert = (row: number): Value => toJson(vector.getItem(row), type, toJson);
  if (!(vector instanceof DuckDBListVector) || vector.type.valueType.typeId !== Type.VARCHAR) return convert;
  const items = TextCells.inLists(chunk, column);
  return (row) => {
    if (!vector.getItemVector(row)) return null;
    const first = vector.getEntryOffset(row);
    const list = new Array<Value>(vector.getEntryLength(row));
    for (let at = 0; at < list.length; at++) list[at] = items.textAt(first + at);
    return list;
  };
}
