// `npm run deploy`. Its steps are in deploy/deploy.ts.
import { report } from "../cli/run.ts";
import { deploy } from "./deploy/deploy.ts";

// npm runs scripts in the package's folder, and says where the user stood.
process.chdir(process.env.INIT_CWD ?? ".");

process.exitCode = await deploy(process.argv.slice(2)).then(() => 0, report);
