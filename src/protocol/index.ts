export * from './embedding';
export * from './live';
export type * from './messages';
export * from './pacer';
export * from './packing';
export * from './page';
export type * from './state';
