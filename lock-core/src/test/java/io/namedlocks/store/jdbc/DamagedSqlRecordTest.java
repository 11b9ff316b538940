package io.namedlocks.store.jdbc;

import io.namedlocks.store.Damage;
import org.junit.jupiter.api.Test;

class DamagedSqlRecordTest {
    @Test
    void damageIsNeitherAnExceptionNorAFreeKey() {
        Damage.checkRecord(";a@n1,1#41:1Sx.YQ.Yg;b@-,0!1234#42:1M", text -> RecordText.parse("k", 43, text));
    }
}
