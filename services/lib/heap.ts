// V8 sizes its heaps for a server, and lets those of a long-lived process grow by 50 MB or more that hold only garbage.
// Flags on the command line would say otherwise, but they void Node's bytecode and add 20 ms to each start.

/** The modules that this needs would slow a worker's start. */
const AFTER_START_MS = 250

function stopGrowthAt(youngBytes: number): void {
  const { getHeapSpaceStatistics, setFlagsFromString } = process.getBuiltinModule("node:v8")
  const observer = new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")
    if (!young || young.space_size < youngBytes) return
    observer.disconnect()
    setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=20")
  })
  observer.observe({ type: "gc" })
}

/** The young heap stays as it is, or may grow to `youngBytes`. */
export function keepHeapSmall(youngBytes: number = 0): void {
  setTimeout(stopGrowthAt, AFTER_START_MS, youngBytes).unref()
}
