package dev.skiff.sql.planner.calcite;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.AbstractSqlType;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Skiff's types as Calcite sees them: it can tell a condition from a value, and carries the rest unopened. So it
 * neither pads, rounds nor flattens anything, and every result type is decided by the function catalog.
 */
final class CalciteTypes {
    static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);

    private CalciteTypes() {}

    static RelDataType toCalcite(DataType type) {
        return new Carried(type);
    }

    /** The reverse of {@link #toCalcite}. */
    static DataType fromCalcite(RelDataType type) {
        return ((Carried) type).type;
    }

    private static final class Carried extends AbstractSqlType {
        private final DataType type;

        Carried(DataType type) {
            super(type == SimpleType.BOOLEAN ? SqlTypeName.BOOLEAN : SqlTypeName.OTHER, true, null);
            this.type = type;
            computeDigest();
        }

        /** Calcite interns types by this text, so it must differ from that of its own. */
        @Override
        protected void generateTypeString(StringBuilder text, boolean withDetail) {
            text.append("Skiff ").append(type);
        }
    }
}
