import type { VNode } from 'preact';
import { formatEstimate, formatShare } from '../../src/results/format';
import { Reveal } from '../controls/buttons';
import { Table } from '../controls/parts';
import { Section } from '../controls/section';
import type { VariantProps } from './answer';

export function Guardrails({ result, variant }: VariantProps): VNode | null {
  const guardrails = Object.entries(result.guardrails);
  if (guardrails.length === 0) return null;
  return (
    <Section title="Guardrails">
      <Table label="Guardrails">
        <thead>
          <tr>
            <th class="text">Guardrail</th>
            <th>Mean value</th>
            <th title="The share of steps on which it forbade an arm or was breached">Steps at its limit</th>
          </tr>
        </thead>
        <tbody>
          {guardrails.map(([name, { type, value, active }]) => (
            <tr>
              <th scope="row">
                <Reveal variant={variant} path={['guardrails', name]}>
                  {name}
                </Reveal>{' '}
                <span class="note">{type}</span>
              </th>
              <td>{formatEstimate(value)}</td>
              <td>{formatShare(active.mean ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
