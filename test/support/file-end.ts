// Test files share their modules, so an `afterAll` at the top of a helper would serve only the first that imports it.
const cleanUps = [];

export const onFileFinished = (cleanUp) => void cleanUps.push(cleanUp);

export async function finishFile() {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}
