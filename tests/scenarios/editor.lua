-- Drives `tpcheck lsp` through Neovim's own client. test_editor.sh sets up the project, and runs this in it.
local function wait_for(what, test)
  assert(vim.wait(60000, test, 10), 'timed out waiting for ' .. what)
end

local published = {}
vim.lsp.config('tpcheck', {
  cmd = { vim.env.TPCHECK, 'lsp', '--no-toolkit' },
  filetypes = { 'cuda', 'cpp' },
  root_markers = { '.git', '.tpcheck.yaml' },
  flags = { debounce_text_changes = 0 },
  handlers = {
    ['textDocument/publishDiagnostics'] = function(problem, result, context)
      published[vim.uri_to_bufnr(result.uri)] = result
      vim.lsp.diagnostic.on_publish_diagnostics(problem, result, context)
    end,
  },
})
vim.lsp.enable('tpcheck')

local function open(name)
  vim.cmd.edit(vim.fn.fnameescape(name))
  wait_for('the server', function() return vim.lsp.get_clients({ bufnr = 0 })[1] ~= nil end)
  return vim.api.nvim_get_current_buf()
end

-- Waits until the buffer, as it now is, has exactly these diagnostics.
local function expect(buffer, codes)
  wait_for("'" .. codes .. "' in " .. vim.fn.bufname(buffer), function()
    local result = published[buffer]
    local found = vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(buffer))
    return result and result.version == vim.lsp.util.buf_versions[buffer] and table.concat(found, ' ') == codes
  end)
  return vim.diagnostic.get(buffer)[1]
end

local function replace(buffer, line, text)
  vim.api.nvim_buf_set_lines(buffer, line - 1, line, true, { text })
end

local function request(buffer, method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(buffer) }
  local _, reply = next(assert(vim.lsp.buf_request_sync(buffer, method, parameters, 60000)))
  return reply.result
end

local function take_action(buffer, line, title)
  local place = { line = line - 1, character = 0 }
  local range = { start = place, ['end'] = place }
  for _, action in ipairs(request(buffer, 'textDocument/codeAction', { range = range, context = { diagnostics = {} } })) do
    if vim.startswith(action.title, title) then
      return vim.lsp.util.apply_workspace_edit(action.edit, 'utf-16')
    end
  end
  error('no action starts with ' .. title)
end

local function run()
  local kernel = open('a kernel.cu')
  expect(kernel, '')

  -- An unsaved bug, after characters that UTF-8 and UTF-16 count differently. Stale edits come before it.
  for limit = 1, 5 do
    replace(kernel, 4, '    if (blockIdx.x < ' .. limit .. ')')
  end
  replace(kernel, 4, '    if (threadIdx.x < n)')
  local finding = expect(kernel, 'divergent-barrier')
  assert(finding.lnum == 4 and finding.col == vim.fn.getline(5):find('meet') - 1, 'not at the call')
  assert(finding.message:find('threads per block'), 'no witness')
  assert(finding.user_data.lsp.relatedInformation[1].location.uri:find('meet.cuh'), 'no related place')

  -- An unsaved header counts for the file that includes it.
  local header = open('meet.cuh')
  replace(header, 1, 'inline __device__ void meet() {}')
  expect(kernel, '')
  vim.cmd('bdelete! ' .. header)
  expect(kernel, 'divergent-barrier')

  take_action(kernel, 5, 'Suppress')
  expect(kernel, '')
  replace(kernel, 7, '    __syncthreads(); for (int i = ; { [')
  wait_for('a half typed file', function() return published[kernel].version == vim.lsp.util.buf_versions[kernel] end)

  local host = open('host.cu')
  expect(host, 'unsynced-async-copy')
  local hover = request(host, 'textDocument/hover', { position = { line = 2, character = 8 } })
  assert(hover.contents.value:find('cudaMemcpyAsync'), 'no hover')
  assert(not request(host, 'textDocument/hover', { position = { line = 0, character = 8 } }), 'a hover over no call')
  take_action(host, 4, 'Fix')
  assert(vim.fn.getline(4):find('^    cuda%a+Synchronize'), 'no wait was inserted')
  expect(host, '')

  -- The baseline, the configuration and the database each hide one.
  expect(open('known.cu'), '')
  expect(open('quiet/off.cu'), '')
  expect(open('built.cu'), '')

  local fresh = open('never saved.cu')
  replace(fresh, 1, '#pragma clang __debug crash')
  assert(expect(fresh, 'file-not-checked').message:find('crashed'), 'no word of the crash')
  replace(fresh, 1, '__global__ void k(int n) { if (threadIdx.x < n) __syncthreads(); }')
  expect(fresh, 'divergent-barrier')

  vim.fn.writefile({ 'rule: 1' }, '.tpcheck.yaml')
  replace(fresh, 1, '__global__ void k() {}')
  expect(fresh, 'bad-input')

  vim.lsp.get_clients()[1]:stop()
  wait_for('the server to end', function() return #vim.lsp.get_clients() == 0 end)
end

local is_fine, problem = xpcall(run, debug.traceback)
if not is_fine then
  io.stderr:write(problem, '\n', vim.inspect(published), '\n')
end
vim.cmd(is_fine and 'quitall!' or 'cquit!')
