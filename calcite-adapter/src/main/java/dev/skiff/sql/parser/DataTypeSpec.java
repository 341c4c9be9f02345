package dev.skiff.sql.parser;

import dev.skiff.storage.type.DataType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Litmus;

/** A type in a parse tree, however it was spelled. */
public final class DataTypeSpec extends SqlTypeNameSpec {
    private final DataType type;

    public DataTypeSpec(DataType type, SqlParserPos position) {
        super(new SqlIdentifier(type.toString(), position), position);
        this.type = type;
    }

    public DataType type() {
        return type;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator) {
        throw new IllegalStateException("Casts are resolved before validation");
    }

    @Override
    public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
        writer.literal(type.toString());
    }

    @Override
    public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
        return (other instanceof DataTypeSpec spec && type.equals(spec.type))
                ? litmus.succeed()
                : litmus.fail("{} != {}", this, other);
    }
}
