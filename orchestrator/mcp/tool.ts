import type { ToolAnnotations } from "@modelcontextprotocol/server"
import * as z from "zod"
import type { CallOptions } from "../api/options.ts"
import type { Orca } from "../api/orca.ts"

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  readonly name: string
  readonly title: string
  readonly description: string
  readonly annotations: ToolAnnotations
  /** An argument that is not named here is refused. */
  readonly input: Input
  call(orca: Orca, input: z.infer<z.ZodObject<Input>>, options: CallOptions): Promise<object>
}

export const defineTool = <Input extends z.ZodRawShape>(tool: Tool<Input>): Tool => tool as unknown as Tool

export const runInput = z
  .string()
  .optional()
  .describe(
    "A run's id, or a unique prefix of it. The default is `last`: the newest recording but for your own session.",
  )

export const seqInput = (description: string): z.ZodOptional<z.ZodInt> =>
  z.int().min(0).optional().describe(description)
