import type * as z from 'zod';
import type { ParamsOf } from '../../core/component';
import type { DataDefinition } from '../source';
import { ServerFeed } from './feed';
import { loadServer, serverShape } from './load';
import type { Dialect, ServerParams } from './server';

/** All that a kind of server has in common with the others, once it can answer a query. */
export function readingWith<Shape extends z.ZodRawShape>(
  dialect: Dialect<ParamsOf<Shape> & ServerParams>,
): Pick<DataDefinition<Shape>, 'peek' | 'load' | 'history' | 'follow'> {
  const common = (params: ParamsOf<Shape>): ServerParams => params as ParamsOf<Shape> & ServerParams;
  return {
    peek: async (params) => serverShape(common(params)),
    load: (params, access, file, signal) => loadServer(dialect, { params: common(params), access, signal }, file),
    history: (params, access, file, signal) =>
      loadServer(dialect, { params: { ...common(params), to: 'now' }, access, signal }, file, true),
    follow: (params, access, seen, signal) => new ServerFeed(dialect, { params: common(params), access, signal }, seen),
  };
}
