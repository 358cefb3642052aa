// fails: A kernel computed them
#include "../../../solutions/shallow-copy/shallow-copy.cu"
