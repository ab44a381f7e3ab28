import fc from 'fast-check';

// A fixed seed keeps the property tests repeatable. SEED and RUNS explore further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) });
