package dev.skiff.storage.auth;

import dev.skiff.storage.read.cast.StoredCasts;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Paimon calls a transform: a value that is worked out from a row's true values. */
sealed interface Term {
    DataType type();

    /** The values in some rows of a batch, given in ascending order. */
    FlatVector evaluate(Batch batch, int[] rows);

    /** The column at a position in the batch. */
    record Column(Field field, int position) implements Term {
        @Override
        public DataType type() {
            return field.type();
        }

        @Override
        public FlatVector evaluate(Batch batch, int[] rows) {
            Vector values = batch.column(position);
            return (rows.length == batch.size() ? values : values.gather(rows, rows.length)).flatten();
        }
    }

    /** The same in every row. */
    record Constant(DataType type, @Nullable Object value) implements Term {
        @Override
        public FlatVector evaluate(Batch batch, int[] rows) {
            return ConstantVector.of(type, value, rows.length).flatten();
        }
    }

    /** Paimon's cast, which is that of a column whose type was changed. It is in the JVM's zone, which no session can set. */
    record Cast(Term input, DataType type) implements Term {
        @Override
        public FlatVector evaluate(Batch batch, int[] rows) {
            return StoredCasts.cast(input.evaluate(batch, rows), new Field("", type), ZoneId.systemDefault())
                    .flatten();
        }
    }

    /** A function of strings. As in Paimon, its result is not cut to the length of the column that it stands for. */
    record Text(DataType type, TextFunction function, List<Term> inputs) implements Term {
        @Override
        public FlatVector evaluate(Batch batch, int[] rows) {
            List<FlatVector> values =
                    inputs.stream().map(input -> input.evaluate(batch, rows)).toList();
            VectorBuilder results = VectorBuilder.of(type, rows.length);
            List<@Nullable String> arguments = new ArrayList<>();
            for (int row = 0; row < rows.length; row++) {
                arguments.clear();
                for (FlatVector value : values) {
                    arguments.add((String) value.getObject(row));
                }
                results.appendObject(function.apply(arguments));
            }
            return results.build();
        }
    }

    /** Each gives NULL if an argument is NULL, but that CONCAT_WS passes over those after its separator. */
    enum TextFunction {
        CONCAT,
        CONCAT_WS,
        UPPER,
        LOWER;

        boolean takes(int arguments) {
            return this == CONCAT || (this == CONCAT_WS ? arguments >= 2 : arguments == 1);
        }

        @Nullable
        String apply(List<@Nullable String> arguments) {
            List<String> given = arguments.stream().filter(Objects::nonNull).toList();
            if (this == CONCAT_WS ? arguments.get(0) == null : given.size() < arguments.size()) {
                return null;
            }
            return switch (this) {
                case CONCAT -> String.join("", given);
                case CONCAT_WS -> String.join(given.get(0), given.subList(1, given.size()));
                case UPPER -> given.get(0).toUpperCase(Locale.ROOT);
                case LOWER -> given.get(0).toLowerCase(Locale.ROOT);
            };
        }
    }
}
