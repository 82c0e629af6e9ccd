import type { Socket } from "node:net"
import type { Frame } from "../../../spec/bus.ts"
import type { Clock } from "./clock.ts"
import { encodeFrame, FrameDecoder } from "./frames.ts"

export function onFrames(socket: Socket, clock: Clock, handle: (frame: Frame) => void): void {
  const decoder = new FrameDecoder()
  // A failed socket also closes, and that is where its owner acts.
  socket.on("error", () => {})
  socket.on("data", (chunk) => {
    try {
      for (const frame of decoder.push(chunk)) {
        clock.witness(frame.clock)
        handle(frame)
      }
    } catch {
      socket.destroy()
    }
  })
}

export function sendFrame(socket: Socket, clock: Clock, frame: Omit<Frame, "clock">): void {
  socket.write(encodeFrame({ ...frame, clock: clock.tick() }))
}
