/** Drops a file that contains `content` repeated `copyCount` times on the page. */
export async function dropFile(page, name, content, copyCount = 1) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64, copyCount]) => {
      const bytes = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
      const transfer = new DataTransfer();
      transfer.items.add(new File(Array(copyCount).fill(bytes), name));
      return transfer;
    },
    [name, Buffer.from(content).toString('base64'), copyCount],
  );
  await page.locator('kf-app').dispatchEvent('drop', { dataTransfer });
}
