package dev.skiff.sql.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import org.apache.calcite.rel.type.RelDataType;

/** Skiff's types as Calcite sees them. */
public final class CalciteTypes {
    private CalciteTypes() {}

    public static RelDataType toCalcite(DataType type) {
        throw new SkiffException(ErrorCode.UNSUPPORTED, "Queries cannot be planned yet");
    }
}
