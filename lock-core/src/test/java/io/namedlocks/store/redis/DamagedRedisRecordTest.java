package io.namedlocks.store.redis;

import io.namedlocks.store.Damage;
import org.junit.jupiter.api.Test;

class DamagedRedisRecordTest {
    @Test
    void damageIsNeitherAnExceptionNorAFreeKey() {
        Damage.checkRecord("1:43;a@n1,+=1Sx.YQ.Yg#41;b@-,!1234=1M#42", text -> RecordText.parse("k", text, 0));
    }
}
