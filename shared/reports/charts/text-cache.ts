// ECharts' renderer caches the widths of texts in a plain object, keyed by the text. Drawing the label "__proto__"
// would write to Object.prototype, and break whatever the process does next. A prefix makes every key harmless.
import LRU from "zrender/lib/core/LRU.js";

const { get, put } = LRU.prototype;

LRU.prototype.get = function (key) {
  return get.call(this, `:${key}`);
};
LRU.prototype.put = function (key, value) {
  return put.call(this, `:${key}`, value);
};
