import type { Script } from "node:vm"

export function bytecodeOf(file: string): string
export function compile(file: string, cachedData?: Buffer): Script
