package engine_test

import (
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine"
)

// An expired key holds its memory until a read or the active expire cycle deletes it.
func Example() {
	redis, err := engine.New(engine.Options{Server: "redis-7.2"})
	if err != nil {
		log.Fatal(err)
	}
	redis.SetActiveExpire(false)
	if err := redis.Set("cart", "socks", time.Second); err != nil {
		log.Fatal(err)
	}
	redis.Advance(1500 * time.Millisecond)
	fmt.Println("dead keys:", redis.Info().DeadKeys)

	_, found := redis.Get("cart")
	fmt.Println("found:", found, "expired_keys:", redis.Info().ExpiredKeys)
	// Output:
	// dead keys: 1
	// found: false expired_keys: 1
}

// A cycle stops after a batch with few expired keys, however many dead keys remain.
func ExampleNode_StepCycle() {
	redis, err := engine.New(engine.Options{Server: "redis-7.2"})
	if err != nil {
		log.Fatal(err)
	}
	redis.SetActiveExpire(false)
	for i := range 1000 {
		ttl := time.Hour
		if i%50 == 0 {
			ttl = time.Second
		}
		if err := redis.Set("key:"+strconv.Itoa(i), "value", ttl); err != nil {
			log.Fatal(err)
		}
	}
	redis.Advance(2 * time.Second)

	cycle := redis.StepCycle(engine.SlowCycle)
	fmt.Println("batches:", cycle.BatchCount, "stopped:", cycle.Stopped, "most still dead:", redis.Info().DeadKeys > 15)
	// Output: batches: 1 stopped: clean most still dead: true
}

// Under noeviction a full server rejects writes; under allkeys-lru it evicts keys.
func ExampleNode_Configure() {
	redis, err := engine.New(engine.Options{Config: map[string]string{"maxmemory": "1mb"}})
	if err != nil {
		log.Fatal(err)
	}
	for i := 0; err == nil; i++ {
		err = redis.Set("key:"+strconv.Itoa(i), "value", 0)
	}
	fmt.Println(err)

	if err := redis.Configure("maxmemory-policy", "allkeys-lru"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(redis.Set("one more", "value", 0), redis.Info().EvictedKeys > 0)
	// Output:
	// OOM command not allowed when used memory > 'maxmemory'.
	// <nil> true
}
