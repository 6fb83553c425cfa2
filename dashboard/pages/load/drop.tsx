import type { VNode } from "preact";
import type { UploadTerms } from "../../../shared/adapters/http/uploads/routes.ts";
import { useApi } from "../../api.ts";
import { Command } from "../../health/command.tsx";
import { go, hasLake, pageAt } from "../../view.ts";
import { open, resumeSession } from "./session.ts";

function take(files: FileList | null | undefined): void {
  if (hasLake) open([...(files ?? [])]);
  go(pageAt("load"));
}

/** A file may be dropped anywhere on any page. */
export function acceptFiles(): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
  if (hasLake) resumeSession();
}

/** Where a file is chosen, or what to do where none can be. */
export function DropZone(): VNode {
  const { data } = useApi<UploadTerms>(hasLake ? "uploads" : undefined);
  if (!hasLake) {
    return (
      <p>
        This function takes no files. On your own machine, run <Command>serve</Command> and load one on that page, or
        run <Command>ingest FILE</Command>
      </p>
    );
  }
  if (data?.refusal) return <p>{data.refusal}</p>;
  return (
    <label class="drop">
      <input
        type="file"
        class="unseen"
        aria-label="Choose a file of posts"
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
      <b>Drop a file of posts here</b>
      <span class="button">Choose a file</span>
      <span class="about">
        CSV, Excel, JSON, Parquet or a platform's export, zipped or not{data && `, of up to ${data.mostBytes / 1e9} GB`}
        . You see how it is read before anything is stored.
      </span>
    </label>
  );
}
