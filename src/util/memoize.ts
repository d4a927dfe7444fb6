interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

function memoizeInStore<Key, Value>(store: Store<Key, Value>, compute: (key: Key) => Value): (key: Key) => Value {
  return (key) => {
    const cached = store.get(key);
    if (cached !== undefined || store.has(key)) return cached as Value;
    const value = compute(key);
    store.set(key, value);
    return value;
  };
}

/** Caches `compute` by key. The cache retains every key, so it must not outlive one run unless there are few keys. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return memoizeInStore(new Map<Key, Value>(), compute);
}

/** Caches `compute` by object. A result is garbage-collected with its key. */
export function memoizeWeakly<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return memoizeInStore(new WeakMap<Key, Value>(), compute);
}

/** Caches only the last result of `compute`, for a function that consecutive tests call with the same key. */
export function memoizeLast<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let last: { readonly key: Key; readonly value: Value } | undefined;
  return (key) => {
    if (!last || last.key !== key) last = { key, value: compute(key) };
    return last.value;
  };
}
