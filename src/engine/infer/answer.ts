// Apart from the rest of inference, which the panel does not load.
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../formats/factpin/schema.ts';
import type { Question } from './columns/column-types.ts';

type Branch = Partial<Pick<FactpinRecord, 'fields' | 'records' | 'follow'>>;

/** The definition with the question's column typed, and read in the chosen way. Without one, it stays text. */
export function answerQuestion(
  definition: FactpinDefinition,
  question: Question,
  reading?: Omit<Question['readings'][number], 'value'>,
): FactpinDefinition {
  const { locale, century } = reading ?? {};
  const own = { ...(locale && locale !== definition.locale && { locale }), ...(century && { century }) };
  const answer = (field: FactpinField): FactpinField =>
    field.id === question.field && !field.type
      ? { ...field, type: locale ? question.type : 'string', ...own }
      : field;
  const answered = <Own extends Branch>(branch: Own): Own => ({
    ...branch,
    ...(branch.fields && { fields: branch.fields.map(answer) }),
    ...(branch.records && { records: branch.records.map(answered) }),
    ...(branch.follow && { follow: answered(branch.follow) }),
  });
  return answered(definition);
}
