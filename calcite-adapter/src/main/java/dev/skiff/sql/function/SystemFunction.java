package dev.skiff.sql.function;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.SimpleType;
import java.util.UUID;

/** Functions that fit no other family. */
enum SystemFunction implements ScalarFunction {
    TYPEOF("typeof, pg_typeof(value ANY) STRING", "The name of the value's type.", "typeof(1.50) => DECIMAL(3, 2)"),
    RANDOM_UUID("uuid, gen_random_uuid() STRING", "A random UUID.", "length(uuid()) => 36"),
    RAISE_ERROR(
            "raise_error, error(message STRING) ANY",
            "Ends the statement with this message.",
            "CASE WHEN 1 > 2 THEN raise_error('never') ELSE 'fine' END => fine");

    private final Declaration declaration;

    SystemFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.SYSTEM, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case TYPEOF -> call.seesNulls().eachRow(row -> row.type(0).toString());
            case RANDOM_UUID ->
                call.varies(Volatility.PER_ROW).eachRow(row -> UUID.randomUUID().toString());
            case RAISE_ERROR ->
                call.returns(SimpleType.NULL).eachRow(row -> {
                    throw new SkiffException(ErrorCode.INVALID_ARGUMENT, row.string(0));
                });
        };
    }
}
