import { z } from 'zod';

// Fields that may be written in more than one way.

/** For a JSON Schema: the forms that such a field takes. */
export const formsOf = new WeakMap<z.core.$ZodType, readonly z.ZodType[]>();

/** What is written picks its schema. A union would try both, and could not say which one was meant. */
export function either<Usual, Other>(
  usual: z.ZodType<Usual>,
  isOther: (written: unknown) => boolean,
  other: z.ZodType<Other>,
): z.ZodType<Usual | Other> {
  const anything = z.unknown();
  formsOf.set(anything, [usual, other]);
  return anything.transform((written, context) => {
    const { data, error } = (isOther(written) ? other : usual).safeParse(written);
    for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
    return data as Usual | Other;
  });
}

/** One item, or a list that is not empty. */
export function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item | Item[]> {
  return either(item, Array.isArray, z.array(item).min(1, 'is an empty list; name at least one'));
}

/** The same field, for which a JSON Schema only points at the place where it is written out. */
export function writtenAt<Value>(pointer: string, schema: z.ZodType<Value>): z.ZodType<Value> {
  return z.unknown().meta({ $ref: pointer }).pipe(schema);
}
