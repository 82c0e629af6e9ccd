// V8 sizes its heaps for a server, and lets those of a long-lived process grow by 50 MB or more that hold only garbage.
// Flags on the command line would say otherwise, but they void Node's bytecode and add 20 ms to each start.

const FIXED_YOUNG_HEAP = "--semi-space-growth-factor=1"

/** Each one's flags are set once the young heap has grown to `youngBytes`. */
const HEAPS = {
  small: { youngBytes: 0, flags: `${FIXED_YOUNG_HEAP} --heap-growing-percent=20` },
  // The frequent collections of a small heap would cost a tenth of the calls that the proxy can pass.
  roomy: { youngBytes: 16 * 1024 * 1024, flags: FIXED_YOUNG_HEAP },
}

export type Heap = keyof typeof HEAPS

/** The modules that this needs would slow a worker's start. */
const AFTER_START_MS = 250

function stopGrowth({ youngBytes, flags }: (typeof HEAPS)[Heap]): void {
  const { getHeapSpaceStatistics, setFlagsFromString } = process.getBuiltinModule("node:v8")
  const observer = new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")
    if (!young || young.space_size < youngBytes) return
    observer.disconnect()
    setFlagsFromString(flags)
  })
  observer.observe({ type: "gc" })
}

export function limitHeap(heap: Heap = "small"): void {
  setTimeout(stopGrowth, AFTER_START_MS, HEAPS[heap]).unref()
}
