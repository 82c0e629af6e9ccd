/** Whether the work ended in time. It goes on either way, and a failure counts as not ending. */
export function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false)
    const settle = (inTime: boolean) => (): void => {
      clearTimeout(timer)
      resolve(inTime)
    }
    work.then(settle(true), settle(false))
  })
}
