import { codeOf, messageOf, UnavailableError } from "../../util/errors.ts";

const FULL = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)$/;
const UNREACHABLE = /^(EIO|EROFS|EACCES|EPERM|EMFILE|ENFILE|SQLITE_(IOERR|BUSY|READONLY|CANTOPEN).*)$/;

/** Messages wait through this as through any outage, but only `rebuild` ends it. */
export class DamagedDatabaseError extends UnavailableError {}

export const damagedDatabase = (folder: string, cause: unknown): DamagedDatabaseError =>
  new DamagedDatabaseError(
    `The database in ${folder} is damaged, or is not a Tattletale database. "tattletale rebuild" makes tattletale.db again from the archive.`,
    { cause },
  );

/** Tells a fault of the disk, which work should wait out, from a fault of the work. */
export function asOutage(error: unknown, folder: string): unknown {
  const code = codeOf(error) ?? "";
  if (/^SQLITE_(NOTADB|CORRUPT)/.test(code)) return damagedDatabase(folder, error);
  if (FULL.test(code)) {
    return new UnavailableError(
      `The disk that holds ${folder} is full. Nothing is lost: free some space and run the command again.`,
      { cause: error },
    );
  }
  if (UNREACHABLE.test(code)) {
    return new UnavailableError(
      `${folder} could not be read or written (${messageOf(error)}). Nothing is lost: check the disk's space and the folder's permissions, and run the command again.`,
      { cause: error },
    );
  }
  return error;
}
