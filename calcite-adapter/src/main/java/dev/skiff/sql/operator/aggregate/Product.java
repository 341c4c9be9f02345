package dev.skiff.sql.operator.aggregate;

/** PRODUCT. */
final class Product extends DoubleFold {
    Product() {
        super(VALUE + 1);
    }

    @Override
    void combine(double[] target, int at, double[] other) {
        target[at + VALUE] *= other[VALUE];
    }

    @Override
    Double finish(double[] source, int at) {
        return source[at + VALUE];
    }
}
