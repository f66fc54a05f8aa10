package recipes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/treekit/treekit/product"
	"github.com/treekit/treekit/treenode"
)

func redactMessage(message proto.Message) proto.Message {
	return treenode.TransformUp(message, func(*structpb.Value_StringValue) *structpb.Value_StringValue {
		return &structpb.Value_StringValue{StringValue: "***"}
	})
}

func TestProtobufOneofsBeforeAndAfterMarshal(t *testing.T) {
	const text = `{"a":"a long secret","b":[1,"secret",{"c":"secret"}],"d":null}`
	message := new(structpb.Struct)
	require.NoError(t, protojson.Unmarshal([]byte(text), message))
	for range 2 {
		var received structpb.Struct
		require.NoError(t, proto.Unmarshal(must(proto.Marshal(redactMessage(message))), &received))
		assert.JSONEq(t, `{"a":"***","b":[1,"***",{"c":"***"}],"d":null}`, protojson.Format(&received))
		assert.Len(t, all[*structpb.Value](message), 7)
		must(proto.Marshal(message)) // from here on it points to its type's descriptors, and knows its size
	}
	assert.JSONEq(t, text, protojson.Format(message))
}

func TestProtobufMessagesAreThoseThatRangeFinds(t *testing.T) {
	file := protodesc.ToFileDescriptorProto(descriptorpb.File_google_protobuf_descriptor_proto)
	want := 0
	require.NoError(t, protorange.Range(file.ProtoReflect(), func(path protopath.Values) error {
		if _, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			want++
		}
		return nil
	}))
	assert.Len(t, all[proto.Message](file), want)
}

func TestProtobufMessagesCompareByTheirFields(t *testing.T) {
	used, fresh := must(structpb.NewValue([]any{"a"})), must(structpb.NewValue([]any{"a"}))
	must(proto.Marshal(used))
	assert.True(t, product.Equal(used, fresh))
	assert.Equal(t, product.Hash(used), product.Hash(fresh))
	assert.True(t, proto.Equal(used, must(product.DeepCopy(used))))
	assert.Equal(t, treenode.TreeString(fresh), treenode.TreeString(used))
}
