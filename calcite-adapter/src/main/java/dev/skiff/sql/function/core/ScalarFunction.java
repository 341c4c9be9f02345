package dev.skiff.sql.function.core;

/** A function or operator of the catalog. */
public interface ScalarFunction {
    Declaration declaration();

    default Category category() {
        return declaration().category();
    }

    /** Whether it has a formula in place of a kernel. Unlike {@code instanceof}, this loads no class. */
    default boolean isComposed() {
        return false;
    }

    /** Picks the kernel for a call that fits one of the signatures. Callers use {@code FunctionCatalog.bind}. */
    BoundFunction bind(Binding call);
}
