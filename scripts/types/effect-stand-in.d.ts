// The little of Effect's types that orca's public ones are derived from, so that users need not install it.

interface Of<Value> {
  readonly Type: Value
}
type Any = Of<unknown>
type Flat<Value> = { [Key in keyof Value]: Value[Key] } & {}
type Optional = { readonly isOptional: true }

type Text = Of<string>
type Flag = Of<boolean>

export type { Flag as Boolean, Text as String }
export type Int = Of<number>
export type Finite = Of<number>
export type Unknown = Of<unknown>
export type Literal<Value> = Of<Value>
export type Literals<Values extends readonly unknown[]> = Of<Values[number]>
export type NullOr<Item extends Any> = Of<Item["Type"] | null>
export type Union<Members extends readonly Any[]> = Of<Members[number]["Type"]>
export type Tuple<Items extends readonly Any[]> = Of<{ readonly [Index in keyof Items]: Items[Index]["Type"] }>
export type $Array<Item extends Any> = Of<readonly Item["Type"][]>
export type $Record<_Key extends Text, Item extends Any> = Of<{ readonly [key: string]: Item["Type"] }>
export type optional<Item extends Any> = Of<Item["Type"] | undefined> & Optional
export type optionalKey<Item extends Any> = Of<Item["Type"]> & Optional
export type Struct<Fields extends Record<string, Any>> = Of<
  Flat<
    { readonly [Key in keyof Fields as Fields[Key] extends Optional ? never : Key]: Fields[Key]["Type"] } & {
      readonly [Key in keyof Fields as Fields[Key] extends Optional ? Key : never]?: Fields[Key]["Type"]
    }
  >
>

export type YieldableError = Error
export type VoidIfEmpty<Value> = Value
