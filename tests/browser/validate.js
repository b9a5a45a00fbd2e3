// Prints what Khronos' validator finds in each file, as JSON: node validate.js FILE...
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const reports = {};
for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)), {
    maxIssues: 0,
    writeTimestamp: false,
  });
  const ERROR = 0, WARNING = 1;
  const found = (severity) =>
    issues.messages.filter((m) => m.severity === severity).map((m) => `${m.code} ${m.pointer}`);
  reports[file] = { errors: found(ERROR), warnings: found(WARNING) };
}
console.log(JSON.stringify(reports));
