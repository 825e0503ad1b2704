// Times `chinwag edit PROJECT` from its start to a node on screen: open.js CHROMIUM CHINWAG PROJECT

import { report } from "./session.js";

await report(async ({ newPage, serve }, [project = ""]) => {
  const page = await newPage();
  // Lets the browser finish starting, which is not the editor's work.
  await page.waitForTimeout(1000);

  const start = performance.now();
  await page.goto(await serve(project), { waitUntil: "commit" });
  await page.waitForFunction(() =>
    document.querySelector(".react-flow__node")?.checkVisibility({ visibilityProperty: true }),
  );
  return { time: (performance.now() - start) / 1000 };
});
