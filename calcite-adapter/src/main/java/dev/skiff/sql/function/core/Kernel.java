package dev.skiff.sql.function.core;

import dev.skiff.storage.vector.FlatVector;

/** Computes a function for a batch of rows. A kernel has no state of its own, so threads share it. */
@FunctionalInterface
public interface Kernel {
    FlatVector apply(Invocation call);
}
