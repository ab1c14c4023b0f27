import type { FieldEntry, SettingEntry } from '../engine/generated/form.ts';
import type { Store } from '../state/store.ts';
import { type SliderSteps, sliderStepsByName } from './slider-steps.ts';

/** An editable value: a redis.conf setting, or a field of the scenario or of a workload. */
export interface ControlSpec {
  /** Its key in the form values. */
  path: string;
  label: string;
  help: string;
  /** The label is a redis.conf setting name. */
  isConfigName?: boolean;
  kind: 'switch' | 'choice' | 'number' | 'text' | 'paragraph';
  choices?: Choice[];
  sliderSteps?: SliderSteps;
  /** Why it cannot affect this run. */
  ineffectiveReason?: string;
  /** The text to show instead of the form value, which is not translated. */
  translatedText?: string;
  /** Switches take "yes" or "no". Empty text restores the default. */
  set(text: string, gestureId?: string): Promise<boolean>;
}

const controlKinds: Record<string, ControlSpec['kind']> = {
  switch: 'switch',
  bool: 'switch',
  object: 'switch',
  choice: 'choice',
  text: 'text',
};

export interface Choice {
  value: string;
  label: string;
}

/** Returns the choices of a field or setting, each with its label in the current language. */
export function listChoices(
  store: Store,
  { choices, choiceLabels }: Pick<FieldEntry, 'choices' | 'choiceLabels'>,
): Choice[] | undefined {
  const { translator } = store.appearance;
  return choices?.map((value) => ({
    value,
    label: choiceLabels?.[value] ? translator.formatMessage(choiceLabels[value]) : value,
  }));
}

function createControl(
  store: Store,
  path: string,
  entry: (FieldEntry | SettingEntry) & { label?: FieldEntry['label'] },
): ControlSpec {
  const { name, label, help, kind } = entry;
  const { translator } = store.appearance;
  const { ineffectiveSettings } = store.form;
  const reason = ineffectiveSettings[name] && translator.formatMessage(ineffectiveSettings[name]);
  return {
    path,
    label: label ? translator.formatMessage(label) : name,
    help: translator.formatMessage(help),
    isConfigName: !label,
    kind: path === 'about' || path === 'credit' ? 'paragraph' : (controlKinds[kind] ?? 'number'),
    choices: listChoices(store, entry),
    sliderSteps: sliderStepsByName[name],
    ineffectiveReason: reason,
    translatedText: path === 'title' || path === 'about' || path === 'credit' ? store.scenarioText[path] : undefined,
    set: (text, gestureId) => store.editor.applyFormEdit({ operation: 'set', path, text }, gestureId),
  };
}

/** Returns the control of `field` in the object at `parentPath`, such as "workloads.0". */
export const createFieldControl = (store: Store, parentPath: string, field: FieldEntry) =>
  createControl(store, parentPath ? `${parentPath}.${field.name}` : field.name, field);

export const findField = (fields: FieldEntry[] | undefined, name: string) =>
  fields?.find((field) => field.name === name);

/** Finds "hz", "strategy", "replica.lag", "ttl" (of the first workload) or "product.ttl". A workload's control is labelled with its name. */
export function findControl(store: Store, name: string): ControlSpec | undefined {
  const { settings, fields } = store.form.catalogue ?? {};
  const setting = settings?.find((entry) => entry.name === name || entry.alias === name);
  if (setting) return createControl(store, `config.${setting.name}`, setting);

  const dotIndex = name.lastIndexOf('.');
  const [owner, fieldName] = [name.slice(0, Math.max(dotIndex, 0)), name.slice(dotIndex + 1)];
  const scenarioField = findField(owner ? findField(fields, owner)?.fields : fields, fieldName);
  if (scenarioField && owner !== 'workloads' && scenarioField.kind !== 'list')
    return createFieldControl(store, owner, scenarioField);

  const { scenario, formValues } = store.current;
  const workloadNames = (scenario.workloads ?? []).map((_, i) => formValues[`workloads.${i}.name`]?.text);
  const index = workloadNames.findIndex((workloadName) => !owner || workloadName === owner);
  const field = findField(findField(fields, 'workloads')?.fields, fieldName);
  if (!field || field.kind === 'list' || index < 0) return undefined;
  const control = createFieldControl(store, `workloads.${index}`, field);
  return { ...control, label: `${workloadNames[index]} · ${control.label}` };
}
