package dev.skiff.sql.function.core;

/** A function or operator of the catalog. */
public interface ScalarFunction {
    Declaration declaration();

    default Category category() {
        return declaration().category();
    }

    /** Picks the kernel for a call that fits one of the signatures. Callers use {@code FunctionCatalog.bind}. */
    BoundFunction bind(Binding call);
}
